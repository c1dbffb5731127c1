import { useState } from 'react'
import type { Row } from '../../host/web/api'
import { figure, useSay } from '../language'
import { ORIGINS } from '../names'
import { Icon } from '../ui/Icon'
import { SUMMARY_LENGTH } from '../ui/Row'
import { Verbatim } from '../ui/Verbatim'
import { shareOf } from './OriginBar'

const STATES = {
  inContext: { en: 'In context', zh: '在上下文中', tone: 'success' },
  pending: { en: 'Next request', zh: '下次发送', tone: 'accent' },
  waiting: { en: 'Waiting', zh: '等待中', tone: undefined },
  cut: { en: 'Cut', zh: '已截断', tone: 'warning' },
  withheld: { en: 'Not sent', zh: '不发送', tone: undefined },
  failed: { en: 'Failed', zh: '出错', tone: 'error' },
}

export function ItemRow({ row }: { row: Row }) {
  const say = useSay()
  const [open, setOpen] = useState(false)
  const state = STATES[row.state]
  // A file or a section is known by its name; the id of a pin or a prompt may say nothing.
  const excerpt = (row.origin === 'pin' || row.origin === 'prompt') && row.text.slice(0, SUMMARY_LENGTH)
  return (
    <>
      <tr>
        <th scope="row">
          <button type="button" className="dp-fold" aria-expanded={open} onClick={() => setOpen(!open)}>
            <Icon name="chevron" />
            <span className="dp-fold-text">
              <span className="dp-origin dp-clip" data-origin={shareOf(row)} title={say(ORIGINS[row.origin])}>
                <span className="dp-name">{row.id}</span> <span className="dp-excerpt">{excerpt}</span>
              </span>
              <span className="dp-hint">{say(row.reason)}</span>
            </span>
          </button>
        </th>
        <td>
          <span className="dp-badge" data-tone={state.tone}>
            {say(state)}
          </span>
        </td>
        <td>{figure(row.chars)}</td>
        <td>{figure(row.tokens)}</td>
        <td>{row.turn ?? '–'}</td>
      </tr>
      {open && (
        <tr className="dp-item-text">
          <td colSpan={5}>
            <Verbatim text={row.text || say('It has no text.', '没有内容。')} />
          </td>
        </tr>
      )}
    </>
  )
}
