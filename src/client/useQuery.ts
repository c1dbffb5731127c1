import { useCallback, useEffect, useMemo, useRef, useState } from 'react'
import type { Note } from '../host/web/api'
import { type Input, type Method, type Output, useCall } from './api'

/** How long the input must rest before it is sent, so that typing makes one call. */
const SETTLE_MS = 150

export interface Query<Value> {
  value?: Value
  error?: Note
  reload(): void
}

/**
 * Calls `method` now, and again whenever `version` or a field of `input` changes; `null` asks nothing.
 * The last value stays on show until the next arrives, and an answer that was overtaken is dropped.
 */
export function useQuery<M extends Method>(method: M, input: Input<M> | null, version?: string): Query<Output<M>> {
  const call = useCall()
  const steady = useSteady(input)
  const [answer, setAnswer] = useState<{ value?: Output<M>; error?: Note }>({})
  const [round, setRound] = useState(0)
  const asked = useRef(0)
  const shown = useRef(0)

  useEffect(() => {
    if (steady === null) return
    const ask = async () => {
      const serial = ++asked.current
      const next = await call(method, steady)
      if (serial < shown.current) return
      shown.current = serial
      setAnswer(next)
    }
    const timer = setTimeout(ask, asked.current === 0 ? 0 : SETTLE_MS)
    return () => clearTimeout(timer)
  }, [call, method, steady, version, round])

  const reload = useCallback(() => setRound((last) => last + 1), [])
  return useMemo(() => ({ ...(steady !== null && answer), reload }), [answer, steady, reload])
}

/** Returns the same object for as long as its fields are the same. */
function useSteady<Fields extends object | null>(fields: Fields): Fields {
  const [steady, setSteady] = useState(fields)
  const same = fields && steady && Object.entries(fields).every(([key, value]) => Reflect.get(steady, key) === value)
  if (same || fields === steady) return steady
  setSteady(fields)
  return fields
}
