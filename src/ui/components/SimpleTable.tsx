import { Table, Tbody, Td, Th, Thead, Tr } from '@patternfly/react-table';
import { memo, type ReactNode } from 'react';

interface RowProps {
  columns: string[];
  cells: ReactNode[];
  /** A row that has one is rendered again only when it changes. */
  revision?: string;
}

const Row = memo(
  function Row({ columns, cells }: RowProps) {
    return (
      <Tr>
        {cells.map((cell, index) => (
          <Td key={index} dataLabel={columns[index]}>
            <div>{cell}</div>
          </Td>
        ))}
      </Tr>
    );
  },
  (before, after) => before.revision !== undefined && before.revision === after.revision,
);

interface Props {
  label: string;
  columns: string[];
  /** In percent. With them, a change to one row neither shifts nor lays out the others. */
  widths?: number[];
  rows: ({ key: string } & Omit<RowProps, 'columns'>)[];
}

export function SimpleTable({ label, columns, widths, rows }: Props) {
  return (
    <Table
      aria-label={label}
      variant="compact"
      role="table"
      className={widths ? 'oh-table oh-fixed' : 'oh-table'}
    >
      <Thead>
        <Tr>
          {columns.map((column, index) => (
            <Th key={column} modifier="wrap" style={widths && { width: `${widths[index] ?? 0}%` }}>
              {column}
            </Th>
          ))}
        </Tr>
      </Thead>
      <Tbody>
        {rows.map(({ key, ...row }) => (
          <Row key={key} {...row} columns={columns} />
        ))}
      </Tbody>
    </Table>
  );
}
