import type { Inventory } from '../../../host/web/api'
import { useSay } from '../../language'
import { Choice } from '../../ui/Choice'
import { Notice } from '../../ui/Notice'
import { useForm } from '../editor'
import { PartRow } from '../PartRow'
import { moved, type Place, placeOf } from './places'

const COMPLETE = {
  en: 'This preset declares a complete system prompt, so nothing is demoted from it or dropped.',
  zh: '此预设声明了完整的系统提示词，因此不会转移或丢弃任何段落。',
}

export function SectionList({ inventory }: { inventory: Inventory }) {
  const say = useSay()
  const { draft, set } = useForm()
  const options = {
    keep: say('Keep', '保留'),
    ...(draft.demote && { demote: say('Demote', '转为提醒') }),
    drop: say('Drop', '丢弃'),
  } as Record<Place, string>

  function move(name: string, place: Place) {
    const { keep, drop } = moved(name, place, draft, inventory)
    set(['keep'], keep)
    set(['drop'], drop)
  }

  return (
    <>
      {inventory.complete && <Notice tone="warning" note={COMPLETE} />}
      <ul className="dp-list">
        {inventory.sections.map((part) => {
          const place = inventory.complete ? undefined : placeOf(part.name, draft, inventory)
          return (
            <PartRow key={part.name} part={part} dimmed={place === 'drop'}>
              {place && (
                <Choice label={part.name} options={options} value={place} onChange={(to) => move(part.name, to)} />
              )}
            </PartRow>
          )
        })}
      </ul>
    </>
  )
}
