interface Props {
  label: string
  options: [value: string, label: string][]
  value: string
  onChange(value: string): void
}

export function Select({ label, options, value, onChange }: Props) {
  return (
    <select className="dp-select" aria-label={label} value={value} onChange={(event) => onChange(event.target.value)}>
      {options.map(([option, text]) => (
        <option key={option} value={option}>
          {text}
        </option>
      ))}
    </select>
  )
}
