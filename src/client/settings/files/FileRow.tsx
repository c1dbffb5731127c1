import type { InstructionFile } from '../../../host/web/api'
import { counted, useSay } from '../../language'
import { Row } from '../../ui/Row'
import { Verbatim } from '../../ui/Verbatim'

const STATES = {
  always: { en: 'Always', zh: '始终', tone: 'success' },
  conditional: { en: 'Conditional', zh: '有条件', tone: 'accent' },
  listed: { en: 'Listed', zh: '仅列出', tone: 'accent' },
  withheld: { en: 'Not sent', zh: '不发送', tone: undefined },
  failed: { en: 'Failed', zh: '出错', tone: 'error' },
}

export function FileRow({ file }: { file: InstructionFile }) {
  const say = useSay()
  const { id, path, reason, paths, keywords, importedBy, text, bytes } = file
  const state = STATES[file.state]
  const summary =
    (reason && say(reason)) ||
    [...paths, ...keywords].join(', ') ||
    (importedBy && say(`Imported by ${importedBy}`, `由 ${importedBy} 导入`)) ||
    text
  const badge = (
    <span className="dp-badge" data-tone={state.tone}>
      {say(state)}
    </span>
  )
  return (
    <Row name={id} meta={bytes > 0 && say(counted(bytes, 'byte', '字节'))} summary={summary} controls={badge}>
      <p className="dp-hint">{path}</p>
      {reason && <p className="dp-hint">{say(reason)}</p>}
      {text && <Verbatim text={text} />}
    </Row>
  )
}
