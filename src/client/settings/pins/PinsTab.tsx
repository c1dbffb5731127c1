import { useSay } from '../../language'
import { Group } from '../../ui/Group'
import { Loaded } from '../../ui/Loaded'
import { useQuery } from '../../useQuery'
import { useForm } from '../editor'
import { NumberField } from '../fields/NumberField'
import { SwitchField } from '../fields/SwitchField'
import { TextField } from '../fields/TextField'
import { Pinboard } from './Pinboard'

export function PinsTab() {
  const say = useSay()
  // The budget and the store are the saved ones, so each save is a reason to ask again.
  const query = useQuery('listPins', {}, useForm().stored.revision)
  return (
    <>
      <SwitchField
        path={['pins', 'enabled']}
        label={say('Use pins', '启用置顶')}
        hint={say('Short notes that reach every conversation.', '对所有会话生效的简短笔记。')}
      />
      <Group
        title={say('Pinboard', '置顶列表')}
        hint={say('Adding and removing take effect at once, with no Save.', '添加和删除立即生效，无需保存。')}
      >
        <Loaded query={query}>{(listing) => <Pinboard listing={listing} onChanged={query.reload} />}</Loaded>
      </Group>
      <Group title={say('Advanced', '高级')}>
        <div className="dp-fields">
          <NumberField
            path={['pins', 'limit']}
            label={say('Most pins to send', '最多发送条数')}
            hint={say('Older pins stay on the board, unsent.', '较早的置顶仍会保留，只是不再发送。')}
          />
          <NumberField path={['pins', 'maxChars']} label={say('Most characters to send', '最多发送字符数')} />
          <TextField path={['pins', 'dataPath']} label={say('File', '存储文件')} />
        </div>
      </Group>
    </>
  )
}
