import { useEffect } from 'react'
import type { SessionProps } from '../host'
import { useQuery } from '../useQuery'

/** Pins, files and settings can change with no event in this conversation, so a live one is asked this often. */
const POLL_MS = 3000

/** The conversation's report, asked for again whenever the conversation moves on. */
export function useReport({ sessionId, useSession }: SessionProps) {
  const progress = useSession(({ running, nodes }) => `${running} ${nodes?.at(-1)?.seq}`)
  const question = { sessionId, progress }
  const query = useQuery('report', question)
  const { value, reload } = query

  // The wait starts again at each answer.
  useEffect(() => {
    if (value?.live === false) return
    const timer = setInterval(() => document.hidden || reload(), POLL_MS)
    return () => clearInterval(timer)
  }, [value, reload])

  return query
}
