import { Choice } from '../../ui/Choice'
import { Field, type FieldProps } from './Field'

export function ChoiceField({ options, ...field }: FieldProps & { options: Record<string, string> }) {
  return (
    <Field<string> inline {...field}>
      {({ value, onChange }) => <Choice label={field.label} options={options} value={value} onChange={onChange} />}
    </Field>
  )
}
