import { type ReactNode, useState } from 'react';
import { listOf, type RecordedInput } from '../../src/records/input.js';
import type { Images } from '../../src/records/report.js';
import type { Criterion, Vote } from '../../src/records/verdict.js';
import { Section } from '../controls/layout.js';
import { Checklist } from './checklist.js';
import { ImagePair } from './images.js';
import { Material } from './material.js';

interface JudgedProps {
  input: RecordedInput;
  /** Absent while they load. */
  images: Images | undefined;
  /** Absent when there is no answer to show, in which case the rubric is. */
  answer: { criteria: readonly Criterion[]; votes?: readonly Vote[] } | undefined;
  extra?: (item: number) => ReactNode;
}

const noCriteria: Criterion[] = [];

/** The checklist beside the material that it rests on. Pointing at an item picks out its quotes. */
export function Judged({ input, images, answer, extra }: JudgedProps): ReactNode {
  const [active, setActive] = useState<number>();
  const counted = answer?.criteria.filter(({ noClaim }) => !noClaim) ?? [];
  // In a jury, the checklist shown is one voter's, and only that voter's cut applies to it.
  const voter = answer?.votes?.find((vote) =>
    vote.criteria?.every(({ why }, item) => why === answer.criteria[item]?.why),
  );
  return (
    <>
      <div className="columns">
        <div>
          {answer ? (
            <Section
              title="Checklist"
              aside={
                counted.length > 0
                  ? `${counted.filter(({ met }) => met).length} of ${counted.length} met`
                  : 'The response makes no factual claims'
              }
            >
              <Checklist criteria={answer.criteria} cut={voter?.cut} onActive={setActive} extra={extra} />
            </Section>
          ) : (
            <Rubric input={input} extra={extra} />
          )}
        </div>
        <div>
          <Material input={input} criteria={answer?.criteria ?? noCriteria} active={active} />
        </div>
      </div>
      {images && <ImagePair input={input} images={images} />}
    </>
  );
}

function Rubric({ input, extra }: Pick<JudgedProps, 'input' | 'extra'>): ReactNode {
  const implied = [
    input.referenceAnswer !== undefined && 'Agrees in substance with the reference answer.',
    input.context !== undefined && 'Every claim is supported by the sources.',
    input.referenceImage !== undefined && 'Matches the reference image.',
  ].filter((text) => text !== false);
  const written = listOf(input.rubric);
  return (
    <Section title="Rubric" aside={input.minScore !== undefined && `needs a score of ${input.minScore}`}>
      <ol className="checklist unanswered">
        {[...written, ...implied].map((text, item) => (
          <li key={item}>
            <span className="number">{item + 1}</span>
            <div className="item">
              <p className="words requirement" dir="auto">
                {text}
              </p>
              {item < written.length && extra?.(item)}
            </div>
          </li>
        ))}
      </ol>
    </Section>
  );
}
