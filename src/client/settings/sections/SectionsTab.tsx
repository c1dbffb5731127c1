import { useSay } from '../../language'
import { Group } from '../../ui/Group'
import { Loaded } from '../../ui/Loaded'
import { ChoiceField } from '../fields/ChoiceField'
import { ListField } from '../fields/ListField'
import { SwitchField } from '../fields/SwitchField'
import { useInventory } from '../useInventory'
import { SectionList } from './SectionList'

export function SectionsTab() {
  const say = useSay()
  const { query, picker } = useInventory()
  return (
    <>
      <SwitchField
        path={['demote']}
        label={say('Demote sections', '把段落转为提醒')}
        hint={say(
          'Sends them in a reminder message, so that a change to one does not break the cache.',
          '从系统提示词移到一条提醒消息中，段落变化时不会破坏缓存。',
        )}
      />
      <Group
        title={say('Sections', '段落')}
        hint={say(
          'A choice holds for every preset. Moving between Keep and Demote applies to new conversations.',
          '选择对所有预设生效。在“保留”与“转为提醒”之间切换只对新会话生效。',
        )}
        actions={picker}
      >
        <Loaded query={query}>{(inventory) => <SectionList inventory={inventory} />}</Loaded>
      </Group>
      <Group title={say('Advanced', '高级')}>
        <div className="dp-fields">
          <ChoiceField
            path={['position']}
            label={say('Place of the reminder', '提醒消息的位置')}
            hint={say('Beside your own message.', '相对于你的消息。')}
            options={{ before: say('Before', '之前'), after: say('After', '之后') }}
          />
          <div className="dp-columns">
            <ListField
              path={['keep']}
              label={say('Kept sections', '保留的段落')}
              hint={say('Names or globs, one a line.', '名称或通配符，每行一个。')}
            />
            <ListField
              path={['drop']}
              label={say('Dropped sections', '丢弃的段落')}
              hint={say('These win over the kept ones.', '优先于保留的段落。')}
            />
          </div>
        </div>
      </Group>
    </>
  )
}
