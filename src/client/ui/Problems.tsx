import type { Problem } from '../../host/web/api'
import { Notice } from './Notice'
import { Paged } from './Paged'

export function Problems({ problems, tone = 'warning' }: { problems: Problem[]; tone?: 'error' | 'warning' }) {
  if (problems.length === 0) return null
  return (
    <Paged entries={problems} pageSize={5}>
      {(shown) =>
        shown.map(({ subject, reason }, index) => <Notice key={index} tone={tone} subject={subject} note={reason} />)
      }
    </Paged>
  )
}
