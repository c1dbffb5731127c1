import type { ReactNode } from 'react'
import type { Note } from '../../host/web/api'
import { useSay } from '../language'

interface Props {
  tone: 'error' | 'warning'
  note: Note
  /** What the note is about: a file, a key or an item. */
  subject?: string
  /** A button that puts things right. */
  children?: ReactNode
}

export function Notice({ tone, note, subject, children }: Props) {
  const say = useSay()
  return (
    <div className="dp-notice" data-tone={tone} role={tone === 'error' ? 'alert' : 'status'}>
      <p>
        {subject && <code>{subject} </code>}
        {say(note)}
      </p>
      {children}
    </div>
  )
}
