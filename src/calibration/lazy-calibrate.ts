import type { CalibrationReport } from '../records/calibration.js';
import type { CalibrateOptions } from './calibrate.js';

/** Measures judges against people's labels, and records the run. A case that a judge cannot answer is in `errors`. */
export async function calibrate(options?: CalibrateOptions): Promise<CalibrationReport> {
  // Every test worker imports the package, and few of them calibrate.
  return (await import('./calibrate.js')).calibrate(options);
}
