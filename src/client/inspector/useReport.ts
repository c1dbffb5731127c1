import { useEffect } from 'react'
import type { SessionProps } from '../host'
import { useQuery } from '../useQuery'

/** Pins, files and settings can change with no event in this conversation, so a live one is asked this often. */
const POLL_MS = 3000

/** The conversation's report, asked for again whenever the conversation moves on. */
export function useReport({ sessionId, useSession }: SessionProps) {
  const progress = useSession(({ running, nodes }) => `${running} ${nodes?.at(-1)?.seq}`)
  const query = useQuery('report', { sessionId }, progress)

  // Each wait starts at an answer, so that calls never pile up on a slow host. A hidden page gets no frames, and so
  // asks nothing.
  useEffect(() => {
    if (!query.value?.live && !query.error) return
    let frame = 0
    const timer = setTimeout(() => (frame = requestAnimationFrame(query.reload)), POLL_MS)
    return () => {
      clearTimeout(timer)
      cancelAnimationFrame(frame)
    }
  }, [query])

  return query
}
