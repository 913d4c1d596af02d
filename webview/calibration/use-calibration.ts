import { useEffect, useState } from 'react';
import type { JudgeReport } from '../../src/records/calibration.js';
import type { HostMessage } from '../../src/records/messages.js';
import { post, useHostMessage } from '../host/host.js';
import { useKeptState } from '../host/kept-state.js';
import type { Cell } from './cells.js';

/** What the person is looking at, which the calibration and review tabs share. */
export interface Focus {
  /** Absent for the newest run. */
  run?: string;
  judge: number;
  cell: Cell;
  case?: string;
}

export interface Calibration {
  /** Absent until the host has answered. */
  loaded: Extract<HostMessage, { type: 'calibration' }> | undefined;
  judge: JudgeReport | undefined;
  focus: Focus;
  setFocus: (focus: Focus) => void;
}

export function useCalibration(): Calibration {
  const [wanted, setFocus] = useKeptState<Focus>('calibration', { judge: 0, cell: 'falsePass' });
  const [loaded, setLoaded] = useState<Calibration['loaded']>();
  useHostMessage('calibration', setLoaded);
  useEffect(() => post({ type: 'loadCalibration', key: wanted.run }), [wanted.run]);
  const judges = loaded?.shown?.report?.reports ?? [];
  // A newer run can have fewer judges.
  const focus = wanted.judge < judges.length ? wanted : { ...wanted, judge: 0 };
  return { loaded, judge: judges[focus.judge], focus, setFocus };
}
