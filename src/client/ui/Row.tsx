import { type ReactNode, useState } from 'react'
import { Icon } from './Icon'

interface Props {
  name: string
  /** Small print beside the name. */
  meta?: ReactNode
  /** One line under the name. */
  summary: string
  controls?: ReactNode
  dimmed?: boolean
  /** Its place in the whole list, by which a parent can find it. */
  index?: number
  /** Given together, these two let the parent decide when the row is unfolded. */
  open?: boolean
  onToggle?(): void
  /** The details, drawn only while the row is unfolded. */
  children: ReactNode
}

/** More than any one line shows; the browser need not lay out the rest of a long text. */
export const SUMMARY_LENGTH = 200

/** An entry of a list: name and summary first, controls beside them, details folded. */
export function Row({ name, meta, summary, controls, dimmed, index, children, ...parent }: Props) {
  const [unfolded, setUnfolded] = useState(false)
  const { open = unfolded, onToggle = () => setUnfolded(!unfolded) } = parent
  return (
    <li className="dp-row" data-dimmed={dimmed} data-index={index}>
      <div className="dp-line">
        <button type="button" className="dp-fold" aria-expanded={open} onClick={onToggle}>
          <Icon name="chevron" />
          <span className="dp-fold-text">
            <span className="dp-line">
              <span className="dp-name dp-clip">{name}</span>
              {meta && <span className="dp-meta">{meta}</span>}
            </span>
            <span className="dp-hint dp-clip">{summary.slice(0, SUMMARY_LENGTH)}</span>
          </span>
        </button>
        {controls}
      </div>
      {open && <div className="dp-row-details">{children}</div>}
    </li>
  )
}
