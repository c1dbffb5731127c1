import { useSay } from '../language'
import { TextInput } from './TextInput'

/** Whether any of `texts` holds what was typed into a filter. */
export function passes(filter: string, ...texts: string[]) {
  const wanted = filter.trim().toLowerCase()
  return !wanted || texts.some((text) => text.toLowerCase().includes(wanted))
}

export function Filter(props: { value: string; onChange(value: string): void }) {
  const label = useSay()('Filter', '筛选')
  return <TextInput type="search" aria-label={label} placeholder={label} {...props} />
}
