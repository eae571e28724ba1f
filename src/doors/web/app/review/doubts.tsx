import type { DoubtedCard } from '../../../../operations/browse/inbox.js';
import { ENTRY_ACTIONS, edit, keep, retire } from '../entries/actions.js';
import { EditDialog } from '../entries/edit-dialog.js';
import { mergeOrAsk } from '../entries/merge-dialog.js';
import type { Action } from '../parts/actions.js';
import { openDialog } from '../state/overlays.js';
import { ReviewList } from './review-list.js';

const stillTrue = { ...keep, label: 'Still true' };

const replace: Action<DoubtedCard> = {
  ...{ label: 'Replace with the newer', icon: 'merge', shortcut: 'g' },
  among: (cards) => cards.filter(({ newer }) => newer.length > 0),
  run: (cards) => mergeOrAsk(cards.flatMap((card) => card.newer.slice(0, 1).map((kept) => ({ kept, others: [card] })))),
};

const withNewNames = ({ entry, doubts }: DoubtedCard) =>
  doubts.reduce((text, { name, now }) => (now ? text.replaceAll(name, () => now) : text), entry);

const rename: Action<DoubtedCard> = {
  ...{ label: 'Use the new name', icon: 'move', shortcut: edit.shortcut },
  among: (cards) => edit.among(cards).filter((card) => withNewNames(card) !== card.entry),
  run: ([card]) => openDialog(<EditDialog card={card} draft={withNewNames(card)} />),
};

const ACTIONS = [rename, replace, retire, edit, stillTrue];

export const DoubtList = ({ cards }: { cards: DoubtedCard[] }) => (
  <ReviewList
    label="Doubted entries"
    cards={cards}
    actions={[stillTrue, rename, replace, ...ENTRY_ACTIONS.filter(({ shortcut }) => shortcut !== replace.shortcut)]}
    buttons={ACTIONS}
  />
);
