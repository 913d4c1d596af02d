import type { Grading } from '../../records/input.js';
import { directGrader } from './direct.js';
import type { Grader } from './grader.js';
import { reasonedGrader } from './reasoned.js';

export const graders: Record<Grading, Grader> = { reasoned: reasonedGrader, direct: directGrader };
