import { LANGUAGES, LANGUAGE_TAGS } from '../../shared/messages/languages.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { Checkbox, Select } from '../ui/Field.tsx';
import { useTouch } from '../ui/touch.ts';
import { setPreferences, useEnvironment } from './environment.ts';
import { GuardPreferences } from './GuardPreferences.tsx';
import { t } from './words.ts';

export function PreferencesDialog() {
  const { language, theme } = useEnvironment().preferences;
  const { isTouch } = useTouch();
  const system = ['system', t('Same as the system')] as const;
  return (
    <Dialog wide title={t('Preferences')}>
      <div className="fields">
        <Select
          // In both languages, for someone who cannot read the one that is showing.
          label={t('Language · 语言')}
          value={language}
          options={[system, ...LANGUAGE_TAGS.map((tag) => [tag, LANGUAGES[tag]] as const)] as const}
          onChange={(choice) => void setPreferences({ language: choice })}
          autoFocus
        />
        <Select
          label={t('Appearance')}
          value={theme}
          options={[system, ['light', t('Light')], ['dark', t('Dark')]] as const}
          onChange={(choice) => void setPreferences({ theme: choice })}
        />
      </div>
      <Checkbox
        label={t('Large controls for touch')}
        checked={isTouch}
        onChange={(touch) => void setPreferences({ touch })}
      />
      <GuardPreferences />
    </Dialog>
  );
}
