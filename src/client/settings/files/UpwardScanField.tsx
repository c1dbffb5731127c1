import { useSay } from '../../language'
import { Choice } from '../../ui/Choice'
import { useForm } from '../editor'

/** `scanProject` and `scanParents` exclude each other, so they are one choice. */
export function UpwardScanField() {
  const say = useSay()
  const { draft, set } = useForm()
  const { scanProject, scanParents } = draft.instructions
  const label = say('The folders above it', '上级目录')
  return (
    <div className="dp-line">
      <p className="dp-name dp-grow">{label}</p>
      <Choice
        label={label}
        options={{ none: say('None', '不查找'), project: say('To the project root', '到项目根'), parents: say('All', '全部') }}
        value={scanParents ? 'parents' : scanProject ? 'project' : 'none'}
        onChange={(reach) => {
          set(['instructions', 'scanProject'], reach === 'project')
          set(['instructions', 'scanParents'], reach === 'parents')
        }}
      />
    </div>
  )
}
