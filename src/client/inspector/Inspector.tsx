import type { SessionProps } from '../host'
import { Loaded } from '../ui/Loaded'
import { ReportView } from './ReportView'
import { useReport } from './useReport'

export function Inspector(session: SessionProps) {
  return (
    <div className="dp-inspector dp-stack">
      <Loaded query={useReport(session)}>{(answer) => <ReportView {...answer} />}</Loaded>
    </div>
  )
}
