import type { PinRow } from '../../../host/web/api'
import { useSay } from '../../language'
import { IconButton } from '../../ui/IconButton'

export function PinEntry({ pin, onRemove }: { pin: PinRow; onRemove(): void }) {
  const say = useSay()
  const at = new Date(pin.at)
  const day = Number.isNaN(at.getTime()) ? pin.at : at.toLocaleDateString(say('en', 'zh-CN'), { dateStyle: 'medium' })
  return (
    <li className="dp-row dp-line dp-pin" data-dimmed={!pin.sent}>
      <div className="dp-fold-text">
        <p className="dp-pin-text">{pin.text}</p>
        <p className="dp-hint">
          {[pin.source === 'agent' ? say('By the model', '由模型添加') : say('By you', '由你添加'), day]
            .concat(pin.reason ? say(pin.reason) : [])
            .join(' · ')}
        </p>
      </div>
      <IconButton icon="trash" label={say(`Remove pin ${pin.id}`, `删除置顶 ${pin.id}`)} onClick={onRemove} />
    </li>
  )
}
