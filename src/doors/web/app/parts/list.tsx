import type { ComponentChildren } from 'preact';
import { useMemo, useRef } from 'preact/hooks';
import { changesSent, isChanging } from '../state/changes.js';
import { type Keys, useKeys } from '../state/keys.js';
import { readingRound } from '../state/live.js';
import { panel } from '../state/overlays.js';
import { type Action, ActionButtons, runOn } from './actions.js';
import { Button } from './button.js';
import { useCursor } from './use-cursor.js';

interface Props<Item> {
  label: string;
  items: Item[];
  keyOf(item: Item): string;
  /** A few words by which a screen reader tells the rows apart. */
  nameOf(item: Item): string;
  /** `tabIndex` keeps the buttons of all rows but the cursor's out of the Tab key's way. */
  row(item: Item, tabIndex: number): ComponentChildren;
  /** Rows in a run with the same `key` stand under one `title`. */
  sectionOf?(item: Item): { key: string; title: ComponentChildren };
  /** Shows the item in the side panel. */
  open(item: Item): void;
  /** With these, rows can be selected. */
  actions?: Action<Item>[];
  look?: 'cards';
}

/** Rows to go through by mouse or keyboard, and to act on singly or many at once. */
export function List<Item>({ label, items, keyOf, nameOf, row, sectionOf, open, actions, look }: Props<Item>) {
  const { readAfter, isChangedByOthers } = useReading(items[0]);
  const cursor = useCursor(items.map(keyOf), isChangedByOthers);
  const lastTicked = useRef(0);
  const selected = items.filter((_, at) => cursor.isSelected(at));
  const current = cursor.isLost ? [] : items.slice(cursor.index, cursor.index + 1);

  const isCurrent = () => !isChanging.peek() && readAfter === changesSent.peek();

  const step = (by: number) => (event: KeyboardEvent) => {
    const to = cursor.index + (cursor.isLost ? 0 : by);
    if (event.shiftKey && actions) cursor.select(cursor.index, Math.max(to, 0), true);
    cursor.focus(items[to] ? to : cursor.index);
    if (panel.value && items[to]) open(items[to]);
  };
  const shortcuts = (actions ?? []).map(({ shortcut = '' }) => {
    const targets = selected.length > 0 ? selected : current;
    const action = actions?.find((one) => one.shortcut === shortcut && one.among(targets).length > 0);
    // A key that is held down, or pressed before the list is drawn anew, must not reach the next row.
    return [shortcut, ({ repeat }: KeyboardEvent) => action && !repeat && isCurrent() && runOn(action, targets)];
  });
  const selecting: Keys = {
    x: () => !cursor.isLost && cursor.select(cursor.index, cursor.index, !cursor.isSelected(cursor.index)),
    'Mod+a': () => cursor.selectAll(true),
    Escape: selected.length > 0 && !panel.value ? () => cursor.selectAll(false) : undefined,
  };
  useKeys({
    ...{ j: step(1), J: step(1), k: step(-1), K: step(-1), o: () => current.forEach(open) },
    ...(actions && selecting),
    ...Object.fromEntries(shortcuts),
  });

  const drawRow = (item: Item, at: number) => {
    const tabIndex = at === cursor.index ? 0 : -1;
    const tick = ({ shiftKey }: MouseEvent) => {
      cursor.select(shiftKey ? lastTicked.current : at, at, !cursor.isSelected(at));
      lastTicked.current = at;
    };
    const onClick = ({ target }: MouseEvent) => {
      if (!(target as Element).closest('a, button, input, label') && getSelection()?.isCollapsed) open(item);
    };
    const onKeyDown = (event: KeyboardEvent) => {
      if (event.key === 'Enter' && event.target === event.currentTarget) open(item);
      const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (by) event.preventDefault();
      if (by) step(by)(event);
    };
    return (
      <li
        key={keyOf(item)}
        class={`row ${cursor.isSelected(at) ? 'is-selected' : ''}`}
        aria-current={at === cursor.index && !cursor.isLost}
        onFocusIn={() => cursor.moveTo(at)}
        {...{ tabIndex, onClick, onKeyDown }}
      >
        {actions && (
          <label class="tick">
            <input
              type="checkbox"
              checked={cursor.isSelected(at)}
              tabIndex={tabIndex}
              onClick={tick}
              aria-label={`Select: ${nameOf(item).slice(0, 80)}`}
            />
          </label>
        )}
        {row(item, tabIndex)}
      </li>
    );
  };

  return (
    <div ref={cursor.list} class={`list ${look ? `is-${look}` : ''}`}>
      {sectionsIn(items, sectionOf).map(({ key, title, from, to }) => (
        <div key={key}>
          {title && <h2 class="section-title">{title}</h2>}
          <ul aria-label={label}>{items.slice(from, to).map((item, at) => drawRow(item, from + at))}</ul>
        </div>
      ))}
      {actions && selected.length > 0 && (
        <section class="bulk" aria-label="Selection">
          <strong role="status">{selected.length} selected</strong>
          {selected.length < items.length && (
            <Button label={`Select all ${items.length}`} look="quiet" onClick={() => cursor.selectAll(true)} />
          )}
          <ActionButtons actions={actions} items={selected} look="quiet" />
          <Button label="Clear the selection" icon="close" look="icon" onClick={() => cursor.selectAll(false)} />
        </section>
      )}
    </div>
  );
}

/** After how many of this page's changes the rows were read, and whether only others can have changed them. */
function useReading(firstRow: unknown) {
  const last = useRef({ readAfter: changesSent.peek(), round: readingRound.peek() });
  return useMemo(() => {
    const [before, readAfter, round] = [last.current, changesSent.peek(), readingRound.peek()];
    last.current = { readAfter, round };
    const isOwn = isChanging.peek() || readAfter !== before.readAfter;
    return { readAfter, isChangedByOthers: !isOwn && round !== before.round };
  }, [firstRow]);
}

function sectionsIn<Item>(items: Item[], sectionOf: Props<Item>['sectionOf']) {
  const sections: { key: string; title?: ComponentChildren; from: number; to: number }[] = [];
  for (const [at, item] of items.entries()) {
    const section = sectionOf?.(item) ?? { key: '' };
    const last = sections.at(-1);
    if (last?.key === section.key) last.to++;
    else sections.push({ ...section, from: at, to: at + 1 });
  }
  return sections;
}
