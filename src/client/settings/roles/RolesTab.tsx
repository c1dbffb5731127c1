import { useSay } from '../../language'
import { AUDIENCES, sayEach } from '../../names'
import { Group } from '../../ui/Group'
import { ChoiceField } from '../fields/ChoiceField'
import { PresetsField } from '../fields/PresetsField'
import { TextField } from '../fields/TextField'
import { Roster } from './Roster'

export function RolesTab() {
  const say = useSay()
  return (
    <>
      <div className="dp-fields">
        <PresetsField
          path={['roles', 'presets']}
          label={say('Split roles in', '为这些预设区分角色')}
          hint={say('The main agent coordinates, and its subagents get the wider tools.', '主代理负责协调，更多的工具交给子代理。')}
        />
        <TextField
          path={['roles', 'coordinatorPrompt']}
          label={say('What the main agent is told', '给主代理的协调提示')}
          rows={3}
        />
        <ChoiceField
          path={['roles', 'unknown']}
          label={say('Anything unassigned goes to', '未分配的项发给')}
          options={sayEach(say, AUDIENCES)}
        />
      </div>
      <Roster />
      <Group
        title={say('Bootstrap', '预热')}
        hint={say(
          'Starts each new conversation with one short turn on a minimal prompt. That turn costs extra model calls.',
          '每个新会话先用极简提示词运行简短的一轮。这一轮会产生额外的模型调用。',
        )}
      >
        <div className="dp-fields">
          <PresetsField path={['bootstrap', 'presets']} label={say('Bootstrap in', '为这些预设预热')} />
          <TextField path={['bootstrap', 'message']} label={say('Its message', '预热消息')} rows={2} />
          <TextField path={['bootstrap', 'systemPrompt']} label={say('Its system prompt', '预热时的系统提示词')} rows={2} />
        </div>
      </Group>
    </>
  )
}
