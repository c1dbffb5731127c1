import { useId } from 'react'

interface Props<Value extends string> {
  label: string
  options: Record<Value, string>
  value: Value | undefined
  disabled?: boolean
  onChange(value: Value): void
}

/** Radio buttons drawn side by side as one control. */
export function Choice<Value extends string>({ label, options, value, disabled, onChange }: Props<Value>) {
  const name = useId()
  return (
    <div className="dp-choice" role="radiogroup" aria-label={label}>
      {(Object.keys(options) as Value[]).map((option) => (
        <label key={option}>
          <input type="radio" {...{ name, disabled }} checked={option === value} onChange={() => onChange(option)} />
          <span>{options[option]}</span>
        </label>
      ))}
    </div>
  )
}
