import { type ReactNode, useId } from 'react'
import { useSay } from '../../language'
import { useForm } from '../editor'
import { getAt, isSame, isWithin, type Path } from '../paths'
import { Reset } from './Reset'

export interface FieldProps {
  path: Path
  label: string
  hint?: string
}

interface Control<Value> {
  value: Value
  onChange(value: Value): void
  /** Ties an input to the field's label, hint and refusals. */
  aria: { 'aria-label': string; 'aria-describedby': string; 'aria-invalid': boolean }
}

interface Props<Value> extends FieldProps {
  /** Puts the control beside the label, not under it. */
  inline?: boolean
  children(control: Control<Value>): ReactNode
}

/** One setting of the draft: its label, its control, a way back to the profile's value, and why it was refused. */
export function Field<Value>({ path, label, hint, inline = false, children }: Props<Value>) {
  const say = useSay()
  const id = useId()
  const { stored, draft, refused, set } = useForm()
  const value = getAt(draft, path) as Value
  const refusals = refused.filter(({ subject }) => isWithin(subject, path))
  // A field of a list's entry has no counterpart in the profile to go back to.
  const inherited = path.some((step) => typeof step === 'number') ? value : getAt(stored.row, path)
  const control = children({
    value,
    onChange: (next) => set(path, next),
    aria: { 'aria-label': label, 'aria-describedby': `${id}hint ${id}refusals`, 'aria-invalid': refusals.length > 0 },
  })

  return (
    <div className="dp-field">
      <div className="dp-line">
        <div className="dp-grow">
          <p className="dp-name">{label}</p>
          <p className="dp-hint" id={`${id}hint`}>
            {hint}
          </p>
        </div>
        {!isSame(value, inherited) && <Reset label={label} onClick={() => set(path, inherited)} />}
        {inline && control}
      </div>
      {!inline && control}
      {refusals.length > 0 && (
        <p className="dp-refusal" id={`${id}refusals`}>
          {refusals.map(({ reason }) => say(reason)).join(' ')}
        </p>
      )}
    </div>
  )
}
