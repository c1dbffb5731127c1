import { Field, type FieldProps } from './Field'
import { ParsedInput } from './ParsedInput'

const MAX_ROWS = 8

const format = (entries: string[]) => entries.join('\n')

interface Props extends FieldProps {
  placeholder?: string
  separators?: RegExp
}

/** A list of strings, shown one a line. */
export function ListField({ placeholder, separators = /\n/, ...field }: Props) {
  const parse = (text: string) => text.split(separators).flatMap((entry) => entry.trim() || [])
  return (
    <Field<string[]> {...field}>
      {({ value, onChange, aria }) => (
        <ParsedInput
          rows={Math.min(Math.max(value.length + 1, 2), MAX_ROWS)}
          {...{ placeholder, value, parse, format, onChange }}
          {...aria}
        />
      )}
    </Field>
  )
}
