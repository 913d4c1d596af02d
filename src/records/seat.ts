import * as z from 'zod';

export const destinationSchema = z.object({
  /** A digest, since records are shared and an address may be private. */
  server: z.string(),
  /** False only for a service that is known to be hosted. */
  local: z.boolean(),
});
/** Where a judge's material goes. */
export type Destination = z.infer<typeof destinationSchema>;

export const seatSchema = z.object({
  /** The model behind a named judge. */
  modelId: z.string().optional(),
  /** Absent in votes that the first release stored. */
  destination: destinationSchema.optional(),
});
/** What a judge's name stood for when it voted. The config file and the settings may have changed since. */
export type Seat = z.infer<typeof seatSchema>;
