import { useSay } from '../../language'
import { Group } from '../../ui/Group'
import { ListField } from '../fields/ListField'
import { NumberField } from '../fields/NumberField'
import { PresetsField } from '../fields/PresetsField'
import { SwitchField } from '../fields/SwitchField'
import { TextField } from '../fields/TextField'
import { FilesPreview } from './FilesPreview'
import { UpwardScanField } from './UpwardScanField'

const at = (key: string) => ['instructions', key]

export function FilesTab() {
  const say = useSay()
  return (
    <>
      <PresetsField
        path={at('presets')}
        label={say('Load instruction files for', '为这些预设加载指令文件')}
        hint={say('The other presets keep the host’s own AGENTS.md loader.', '其余预设仍使用宿主自带的 AGENTS.md 加载器。')}
      />
      <Group title={say('Where to look', '查找范围')}>
        <div className="dp-fields">
          <SwitchField path={at('scanCwd')} label={say('The working directory', '工作目录')} />
          <UpwardScanField />
          <SwitchField path={at('scanGlobal')} label={say('The dsh home', 'dsh 主目录')} />
          <SwitchField
            path={at('rules')}
            label={say('Rule folders', '规则目录')}
            hint={say('Those of dsh, Claude Code, Cursor and Copilot.', '包括 dsh、Claude Code、Cursor 和 Copilot 的规则。')}
          />
        </div>
      </Group>
      <FilesPreview />
      <Group title={say('File names', '文件名')} hint={say('One a line.', '每行一个。')}>
        <div className="dp-columns">
          <ListField path={at('instructionFileCandidates')} label={say('Candidates', '候选文件')} />
          <ListField path={at('localInstructionFileCandidates')} label={say('Local candidates', '本地候选文件')} />
          <ListField path={at('projectRootMarkers')} label={say('Project root markers', '项目根标记')} />
        </div>
      </Group>
      <Group title={say('Advanced', '高级')}>
        <div className="dp-fields">
          <NumberField
            path={at('maxBytes')}
            label={say('Budget in bytes', '总预算（字节）')}
            hint={say('For all files together. A cut is reported.', '所有文件合计；截断时会提示。')}
          />
          <NumberField path={at('maxSourceBytes')} label={say('Largest file in bytes', '单个文件上限（字节）')} />
          <TextField path={at('dshHome')} label={say('Folder of the global files', '全局指令文件所在目录')} />
        </div>
      </Group>
    </>
  )
}
