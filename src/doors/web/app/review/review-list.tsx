import type { DoubtedCard } from '../../../../operations/browse/inbox.js';
import type { Action } from '../parts/actions.js';
import { List } from '../parts/list.js';
import { showStory } from '../state/overlays.js';
import { ReviewCard } from './review-card.js';

interface Props {
  label: string;
  cards: DoubtedCard[];
  /** For the keys, and for a selection. */
  actions: Action<DoubtedCard>[];
  /** The buttons of each card. */
  buttons: Action<DoubtedCard>[];
}

export const ReviewList = ({ label, cards, actions, buttons }: Props) => (
  <List<DoubtedCard>
    label={label}
    look="cards"
    items={cards}
    keyOf={({ id }) => id}
    nameOf={({ entry }) => entry}
    open={({ id }) => showStory({ id })}
    actions={actions}
    row={(card, tabIndex) => <ReviewCard card={card} actions={buttons} tabIndex={tabIndex} />}
  />
);
