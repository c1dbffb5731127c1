import { type KeyboardEvent, type ReactNode, useId } from 'react'

interface Props<Id extends string> {
  tabs: { id: Id; label: string; flagged: boolean }[]
  active: Id
  onSelect(id: Id): void
  children: ReactNode
}

/** Tabs with one stop in the tab order; the arrow keys, Home and End move between them. */
export function Tabs<Id extends string>({ tabs, active, onSelect, children }: Props<Id>) {
  const prefix = useId()

  function move(event: KeyboardEvent, from: number) {
    const to = { ArrowLeft: from - 1, ArrowRight: (from + 1) % tabs.length, Home: 0, End: -1 }[event.key]
    const tab = to === undefined ? undefined : tabs.at(to)
    if (!tab) return
    event.preventDefault()
    onSelect(tab.id)
    document.getElementById(prefix + tab.id)?.focus()
  }

  return (
    <>
      <div className="dp-tabs" role="tablist">
        {tabs.map(({ id, label, flagged }, index) => (
          <button
            key={id}
            id={prefix + id}
            type="button"
            role="tab"
            aria-selected={id === active}
            data-flagged={flagged}
            tabIndex={id === active ? 0 : -1}
            onClick={() => onSelect(id)}
            onKeyDown={(event) => move(event, index)}
          >
            {label}
          </button>
        ))}
      </div>
      <div className="dp-stack dp-tabpanel" role="tabpanel" aria-labelledby={prefix + active}>
        {children}
      </div>
    </>
  )
}
