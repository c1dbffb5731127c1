import { useEffect, useState } from 'react'
import type { Stop } from '../../host/web/api'
import { type Connection, useConnection } from '../connection'
import { useSay } from '../language'
import { describeStop } from '../names'
import { Paged } from '../ui/Paged'

/** A chat draws many turns at once. They share one request. */
const underWay = new Map<string, Promise<Stop[]>>()

function stopsOf(connection: Connection, sessionId: string) {
  const stops =
    underWay.get(sessionId) ??
    connection.read('stops', { sessionId }).then(({ value = [] }) => {
      underWay.delete(sessionId)
      return value
    })
  underWay.set(sessionId, stops)
  return stops
}

/** A held call is usually made again and runs, so it must not push a refused one behind "Show more". */
const heldLast = (stops: Stop[]) => stops.toSorted((one, other) => Number(isHeld(one)) - Number(isHeld(other)))

const isHeld = ({ call }: Stop) => call.outcome === 'held'

/** The calls of a finished turn that were kept from running, under its answer. */
export function TurnStops({ sessionId, turn: { turn } }: { sessionId: string; turn: { turn: number } }) {
  const say = useSay()
  const connection = useConnection()
  const [stops, setStops] = useState<Stop[]>([])
  useEffect(() => {
    stopsOf(connection, sessionId).then((all) => setStops(all.filter(({ call }) => call.turn === turn)))
  }, [connection, sessionId, turn])

  const line = ({ call, rules }: Stop) => (
    <p key={call.seq} className="dp-stop dp-hint" role="status">
      {say(describeStop(call, rules.length > 0))}
      {rules.length > 0 && <span className="dp-name"> · {rules.join(', ')}</span>}
    </p>
  )
  return (
    <Paged entries={heldLast(stops)} pageSize={3}>
      {(shown) => shown.map(line)}
    </Paged>
  )
}
