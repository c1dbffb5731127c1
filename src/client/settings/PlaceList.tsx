import type { Config, Key, Note, Part } from '../../host/web/api'
import { NO_AGENT } from '../names'
import { Choice } from '../ui/Choice'
import { Paged } from '../ui/Paged'
import { useForm } from './editor'
import { Reset } from './fields/Reset'
import { getAt, isSame } from './keys'
import { PartRow } from './PartRow'

const STILL_LISTED = { en: 'Still listed, but cannot run', zh: '仍会列出，但无法运行' }

interface Props {
  parts: Part[]
  /** `parts` answer an earlier draft. */
  stale?: boolean
  places: Record<string, Note>
  /** The setting that lists the names for a place. An earlier one wins, and a name in none has the place left over. */
  lists: Record<string, Key>
  /** What to say of a part that is dropped. */
  warnings?: Map<string, Note>
  /** All the names that a list may have a part by, the one to write first. */
  namesOf?(part: Part): string[]
}

/** What becomes of a part, where its place does not say. A section follows its tool, and a preset may fix its tools. */
function surprise({ place, main, subagent }: Part, isTool: boolean) {
  const deliveries = [main, subagent]
  if (place === 'drop') return isTool && deliveries.includes('sent') ? STILL_LISTED : undefined
  if (deliveries.every((delivery) => delivery === 'notSent')) return NO_AGENT
  if (isTool && !place) return { en: 'Always offered: the host needs it', zh: '宿主必需，始终提供' }
  if (place === 'defer') return deliveries.includes('sent') ? { en: 'Offered anyway', zh: '仍直接提供' } : undefined
  return deliveries.includes('sent') ? undefined : { en: 'Comes with its tool', zh: '随工具按需加载' }
}

/** The host's sections or tools, each with the choice of where it goes. */
export function PlaceList({ parts, stale, places, lists, warnings, namesOf = ({ name }) => [name] }: Props) {
  const { stored, draft, set } = useForm()

  /** The entries of one list that name `part` exactly, and the others. */
  function divide(config: Config, key: Key, part: Part) {
    const names = namesOf(part)
    const entries = getAt(config, key) as string[]
    const isOwn = (entry: string) => names.includes(entry.replace(/^!/, ''))
    return { own: entries.filter(isOwn), others: entries.filter((entry) => !isOwn(entry)) }
  }

  // Only entries for this one part change, so a glob keeps all else that it matches, in every preset.
  function move(part: Part, to: string) {
    const [name] = namesOf(part)
    let isPastUsual = false
    for (const [place, key] of Object.entries(lists)) {
      const { others } = divide(draft, key, part)
      if (place === to) return set(key, to === part.usualPlace ? others : [...others, name])
      isPastUsual ||= place === part.usualPlace
      set(key, isPastUsual ? [...others, `!${name}`] : others)
    }
  }

  /** The place that `move` last gave a part, read back from the draft, for while the host has not answered. */
  function placeInDraft(part: Part) {
    const isListed = (place: string, key: Key) => {
      const last = divide(draft, key, part).own.at(-1)
      return last === undefined ? place === part.usualPlace : !last.startsWith('!')
    }
    const [listed] = Object.entries(lists).find(([place, key]) => isListed(place, key)) ?? []
    return listed ?? Object.keys(places).find((place) => !(place in lists))
  }

  function reset(part: Part) {
    for (const key of Object.values(lists)) {
      set(key, [...divide(draft, key, part).others, ...divide(stored.row, key, part).own])
    }
  }

  const isInherited = (part: Part) =>
    Object.values(lists).every((key) => isSame(divide(draft, key, part).own, divide(stored.row, key, part).own))

  const row = (part: Part) => {
    const place = stale && part.place ? placeInDraft(part) : part.place
    const badge = stale ? undefined : surprise(part, 'defer' in places)
    const warning = place === 'drop' ? warnings?.get(part.name) : undefined
    return (
      <PartRow key={part.name} {...{ part, warning, badge }} dimmed={place === 'drop'}>
        {place && !isInherited(part) && <Reset label={part.name} onClick={() => reset(part)} />}
        {place && <Choice label={part.name} options={places} value={place} onChange={(to) => move(part, to)} />}
      </PartRow>
    )
  }
  return <Paged entries={parts}>{(shown) => <ul className="dp-list">{shown.map(row)}</ul>}</Paged>
}
