import { t } from '../../text/translate.ts';
import { NODE, type layOut } from './graph.ts';

const NAME_LENGTH = 29;

export function OwnershipGraph({
  graph: { nodes, edges, centreOf, width, height },
}: {
  graph: ReturnType<typeof layOut>;
}) {
  return (
    <figure>
      <svg
        className="oh-graph"
        role="img"
        aria-label={t('Who owns what, as the table below lists it')}
        viewBox={`0 0 ${width} ${height}`}
        width={width}
      >
        {edges.map(({ from, to, stranger }, index) => {
          const [start, end] = [centreOf(from), centreOf(to)];
          const [left, right] = [start.x + NODE.width / 2, end.x - NODE.width / 2];
          const middle = (left + right) / 2;
          return (
            <path
              key={index}
              strokeDasharray={stranger ? '4 4' : undefined}
              d={`M${left},${start.y} C${middle},${start.y} ${middle},${end.y} ${right},${end.y}`}
            />
          );
        })}
        {nodes.map(({ id, kind, name, flaw }) => (
          <g
            key={id}
            className={flaw && 'oh-graph__flawed'}
            transform={`translate(${centreOf(id).x - NODE.width / 2},${centreOf(id).y - NODE.height / 2})`}
          >
            <title>{name}</title>
            <rect {...NODE} rx={8} />
            <text x={10} y={18} className="oh-graph__kind">
              {[kind, flaw].filter(Boolean).join(' · ')}
            </text>
            <text x={10} y={36}>
              {name.length > NAME_LENGTH ? `${name.slice(0, NAME_LENGTH - 1)}…` : name}
            </text>
          </g>
        ))}
      </svg>
      <figcaption className="oh-subtle">
        {t('A dashed line is an owner that the plan installs nothing for.')}
      </figcaption>
    </figure>
  );
}
