import { TextInput } from '../../ui/TextInput'
import { Field, type FieldProps } from './Field'

export function TextField({ rows, placeholder, ...field }: FieldProps & { rows?: number; placeholder?: string }) {
  return (
    <Field<string> {...field}>
      {({ value, onChange, aria }) => (
        <TextInput rows={rows} placeholder={placeholder} value={value} onChange={onChange} {...aria} />
      )}
    </Field>
  )
}
