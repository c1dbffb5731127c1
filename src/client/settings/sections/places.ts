// Edits `keep` and `drop` one section at a time. What a glob matches is the engine's word, in `Inventory.matches`.
import type { Config, Inventory } from '../../../host/web/api'

export type Place = 'keep' | 'demote' | 'drop'

const namesOf = (pattern: string, { matches }: Inventory) =>
  matches.find(([known]) => known === pattern)?.[1] ?? [pattern]

const covers = (list: string[], name: string, inventory: Inventory) =>
  list.some((pattern) => namesOf(pattern, inventory).includes(name))

export function placeOf(name: string, { demote, keep, drop }: Config, inventory: Inventory): Place {
  if (covers(drop, name, inventory)) return 'drop'
  return !demote || covers(keep, name, inventory) ? 'keep' : 'demote'
}

/** The two lists with `name` moved to `place`. A glob in the way gives way to the other names that it matched. */
export function moved(name: string, place: Place, { demote, keep, drop }: Config, inventory: Inventory) {
  const including = (list: string[]) => (covers(list, name, inventory) ? list : [...list, name])
  const excluding = (list: string[]) =>
    list.flatMap((pattern) => {
      const names = namesOf(pattern, inventory)
      return names.includes(name) ? names.filter((other) => other !== name) : [pattern]
    })
  // `drop` wins over `keep`, so a dropped section can stay listed there.
  if (place === 'drop') return { keep, drop: including(drop) }
  if (!demote) return { keep, drop: excluding(drop) }
  return { keep: place === 'keep' ? including(keep) : excluding(keep), drop: excluding(drop) }
}
