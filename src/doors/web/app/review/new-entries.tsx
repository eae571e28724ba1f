import type { DoubtedCard } from '../../../../operations/browse/inbox.js';
import { ENTRY_ACTIONS, edit, keep, publish, retire } from '../entries/actions.js';
import { ReviewList } from './review-list.js';

export const NewList = ({ cards }: { cards: DoubtedCard[] }) => (
  <ReviewList
    label="New entries"
    cards={cards}
    actions={[keep, ...ENTRY_ACTIONS]}
    buttons={[publish, retire, edit, keep]}
  />
);
