import { type ReactNode, useState } from 'react'
import { figure, useSay } from '../language'

interface Props<Entry> {
  entries: Entry[]
  pageSize?: number
  children(shown: Entry[]): ReactNode
}

/** Draws the start of a long list, and a button for more of it. */
export function Paged<Entry>({ entries, pageSize = 100, children }: Props<Entry>) {
  const say = useSay()
  const [limit, setLimit] = useState(pageSize)
  const hidden = entries.length - limit
  return (
    <>
      {children(entries.slice(0, limit))}
      {hidden > 0 && (
        <button type="button" className="dp-link" onClick={() => setLimit(limit * 4)}>
          {say(`Show more (${figure(hidden)} left)`, `显示更多（还有 ${figure(hidden)} 项）`)}
        </button>
      )}
    </>
  )
}
