import type { ReactNode } from 'react';
import { imageFields, type RecordedInput } from '../../src/records/input.js';
import type { Images } from '../../src/records/report.js';
import { Notice, Section } from '../controls/layout.js';

const captions = { image: 'Judged image', referenceImage: 'Reference' };

/** The judged image beside its reference. */
export function ImagePair({ input, images }: { input: RecordedInput; images: Images }): ReactNode {
  const fields = imageFields.filter((field) => input[field] !== undefined);
  if (fields.length === 0) return null;
  return (
    <Section title={fields.length > 1 ? 'Images' : 'Image'}>
      <div className="images">
        {fields.map((field) => (
          <figure key={field}>
            <figcaption className="muted">{captions[field]}</figcaption>
            {images[field] ? (
              <img src={images[field]} alt={captions[field]} />
            ) : (
              <Notice tone="error">
                Not shown: it is missing, is not an image, or lies outside the project.
              </Notice>
            )}
          </figure>
        ))}
      </div>
    </Section>
  );
}
