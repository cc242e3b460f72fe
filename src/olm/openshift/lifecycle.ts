import * as z from 'zod/mini';

export const LIFECYCLE_SCHEMA = 'io.openshift.operators.lifecycles.v1alpha1';

const phase = z.object({ name: z.string(), startDate: z.string(), endDate: z.string() });

/** What a catalog says of how long each minor version of a package is supported, and on which OpenShift. */
export const lifecycleDocument = z.object({
  schema: z.literal(LIFECYCLE_SCHEMA),
  package: z.string(),
  versions: z.array(
    z.object({
      name: z.string(),
      phases: z.nullish(z.array(phase)),
      platformCompatibility: z.nullish(
        z.array(z.object({ name: z.string(), versions: z.array(z.string()) })),
      ),
    }),
  ),
});

export type Lifecycle = z.infer<typeof lifecycleDocument>;
