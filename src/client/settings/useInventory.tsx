import { useMemo, useState } from 'react'
import { useSay } from '../language'
import { presetName } from '../names'
import { Select } from '../ui/Select'
import { useQuery } from '../useQuery'
import { useForm } from './editor'

/** The sections, contexts and tools of one preset under the draft, and the control that picks the preset. */
export function useInventory(preferred: string[] = []) {
  const say = useSay()
  const { stored, draft } = useForm()
  const { presets } = stored
  const [picked, setPreset] = useState<string>()
  const usual = presets.find(({ id }) => preferred.includes(id)) ?? presets.find(({ isDefault }) => isDefault)
  const preset = picked ?? usual?.id ?? ''
  const { keep, drop, roles } = draft
  const query = useQuery('inventory', { preset, draft: useMemo(() => ({ keep, drop, roles }), [keep, drop, roles]) })
  const picker = presets.length > 1 && (
    <Select
      label={say('Preset to show', '要查看的预设')}
      options={presets.map((option) => [option.id, say(presetName(option))])}
      value={preset}
      onChange={setPreset}
    />
  )
  return { query, picker }
}
