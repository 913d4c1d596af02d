import { useEffect, useState } from 'react';
import type { DatasetCase } from '../../src/records/dataset.js';
import type { Images } from '../../src/records/report.js';
import { post, useHostMessage } from '../host/host.js';

/** A case's images, or nothing while they are on their way. */
export function useImages(labelled: DatasetCase | undefined): Images | undefined {
  const [loaded, setLoaded] = useState<{ ref: string; images: Images }>();
  const { ref = '', input = {} } = labelled ?? {};
  const hasImages = input.image !== undefined || input.referenceImage !== undefined;
  useHostMessage('images', (message) => message.ref === ref && setLoaded(message));
  useEffect(() => {
    if (hasImages) post({ type: 'loadImages', ref });
  }, [hasImages, ref]);
  if (!hasImages) return {};
  return loaded?.ref === ref ? loaded.images : undefined;
}
