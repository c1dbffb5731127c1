import { useSay } from '../../language'
import { useForm } from '../editor'
import { SwitchField } from '../fields/SwitchField'
import { PromptList } from './PromptList'
import { TryIt } from './TryIt'

export function PromptsTab() {
  const say = useSay()
  const { prompts } = useForm().draft
  return (
    <>
      <SwitchField
        path={['skipTrivial']}
        label={say('Skip bare acknowledgements', '跳过简单应答')}
        hint={say('No every-turn prompts on “ok” or “continue”.', '只回复“好的”“继续”时，不发送每轮提示词。')}
      />
      <PromptList />
      {prompts.length > 0 && <TryIt />}
    </>
  )
}
