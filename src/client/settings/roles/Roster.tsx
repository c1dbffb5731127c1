import { useState } from 'react'
import { useSay } from '../../language'
import { Filter } from '../../ui/Filter'
import { Group } from '../../ui/Group'
import { Loaded } from '../../ui/Loaded'
import { useForm } from '../editor'
import { useInventory } from '../useInventory'
import { AudienceList } from './AudienceList'

const KINDS = ['tools', 'sections', 'contexts'] as const

export function Roster() {
  const say = useSay()
  const { query, picker } = useInventory(useForm().draft.roles.presets)
  const [filter, setFilter] = useState('')
  return (
    <Group
      title={say('Who gets what', '分配')}
      hint={say(
        'A choice holds for every ticked preset. A change to tools applies to new conversations.',
        '选择对所有勾选的预设生效。对工具的修改只对新会话生效。',
      )}
      actions={
        <>
          <Filter value={filter} onChange={setFilter} />
          {picker}
        </>
      }
    >
      <Loaded query={query}>
        {(inventory) => KINDS.map((kind) => <AudienceList key={kind} {...{ kind, filter }} parts={inventory[kind]} />)}
      </Loaded>
    </Group>
  )
}
