// The toolkit is archived upstream, so this is the only module that knows of it.
// Its badge and progress ring are not used: they write style attributes, which the page's policy refuses.
import {
  VSCodeButton,
  VSCodeCheckbox,
  VSCodeDropdown,
  VSCodeOption,
  VSCodeTextField,
} from '@vscode/webview-ui-toolkit/react/index.js';
import { type ReactNode, useId, useRef } from 'react';
import { Icon } from './icon.js';

/** What the toolkit's form controls have on the target of their events. */
const controlOf = (event: { target: unknown }): { value: string; checked: boolean } =>
  event.target as { value: string; checked: boolean };

interface ButtonProps {
  children: ReactNode;
  onClick: () => void;
  primary?: boolean;
  icon?: string;
  /** The key that does the same. */
  shortcut?: string;
  disabled?: boolean;
  title?: string;
  /** The second click of a double click does nothing, since the first may have turned the page. */
  once?: boolean;
}

export function Button({
  children,
  primary,
  icon,
  shortcut,
  disabled,
  title,
  once,
  onClick,
}: ButtonProps): ReactNode {
  return (
    <VSCodeButton
      appearance={primary ? 'primary' : 'secondary'}
      disabled={disabled ?? false}
      title={title ?? ''}
      onClick={({ detail }) => !disabled && !(once && detail > 1) && onClick()}
    >
      {icon && <Icon name={icon} slot="start" />}
      {children}
      {shortcut && <kbd aria-hidden>{shortcut}</kbd>}
    </VSCodeButton>
  );
}

interface TextFieldProps {
  id: string;
  label: string;
  placeholder: string;
  icon: string;
  value: string;
  onInput: (value: string) => void;
}

export function TextField({ id, label, placeholder, icon, value, onInput }: TextFieldProps): ReactNode {
  return (
    <VSCodeTextField
      id={id}
      placeholder={placeholder}
      value={value}
      onInput={(event) => onInput(controlOf(event).value)}
    >
      <span className="visually-hidden">{label}</span>
      <Icon name={icon} slot="start" />
    </VSCodeTextField>
  );
}

interface CheckboxProps {
  children: string;
  checked: boolean;
  onChange: (checked: boolean) => void;
}

/** The toolkit's checkbox also fires when React sets `checked`. Only a change that a person made is passed on. */
export function Checkbox({ children, checked, onChange }: CheckboxProps): ReactNode {
  const wanted = useRef(checked);
  wanted.current = checked;
  return (
    <VSCodeCheckbox
      checked={checked}
      onChange={(event) => controlOf(event).checked !== wanted.current && onChange(!wanted.current)}
    >
      {children}
    </VSCodeCheckbox>
  );
}

interface DropdownProps<Value extends string> {
  label: string;
  options: readonly (readonly [value: Value, text: string])[];
  value: Value;
  onChange: (value: Value) => void;
}

export function Dropdown<Value extends string>({
  label,
  options,
  value,
  onChange,
}: DropdownProps<Value>): ReactNode {
  const labelId = useId();
  const choose = (event: { target: unknown }): void => {
    const chosen = options.find(([candidate]) => candidate === controlOf(event).value)?.[0];
    if (chosen !== undefined && chosen !== value) onChange(chosen);
  };
  return (
    <span className="field">
      <span id={labelId}>{label}</span>
      {/* It reads its options' `selected` only when they are first slotted, hence the key. */}
      <VSCodeDropdown key={options.join()} aria-labelledby={labelId} value={value} onChange={choose}>
        {options.map(([option, text]) => (
          <VSCodeOption key={option} value={option} selected={option === value}>
            {text}
          </VSCodeOption>
        ))}
      </VSCodeDropdown>
    </span>
  );
}
