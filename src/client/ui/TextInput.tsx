import type { ChangeEvent, InputHTMLAttributes } from 'react'

interface Props extends Omit<InputHTMLAttributes<HTMLElement>, 'onChange'> {
  value: string
  /** Makes it a text area of this many lines. */
  rows?: number
  onChange(value: string): void
}

export function TextInput({ onChange, ...rest }: Props) {
  const Tag = rest.rows ? 'textarea' : 'input'
  const change = (event: ChangeEvent<{ value: string }>) => onChange(event.target.value)
  return <Tag className="dp-input" spellCheck={false} autoComplete="off" onChange={change} {...rest} />
}
