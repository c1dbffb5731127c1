import type { ReactNode } from 'react'
import { useSay } from '../language'
import type { Query } from '../useQuery'
import { Notice } from './Notice'

/** Draws a query's value, or that it is on its way, or why it failed. */
export function Loaded<Value>({ query, children }: { query: Query<Value>; children(value: Value): ReactNode }) {
  const say = useSay()
  if (query.error) {
    return (
      <Notice tone="error" note={query.error}>
        <button type="button" className="dp-button" onClick={query.reload}>
          {say('Try again', '重试')}
        </button>
      </Notice>
    )
  }
  return query.value === undefined ? <p className="dp-hint">{say('Loading…', '加载中…')}</p> : children(query.value)
}
