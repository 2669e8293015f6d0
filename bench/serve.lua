-- For wrk: posts the lines of a file in turn, and prints its figures as JSON.
--
--   wrk -t1 -s serve.lua URL -- FILE [ID]
--
-- With ID, each line is a text in JSON, and is added as a document whose id begins so.
local bodies, head, prefix, sent = {}, nil, nil, 0

function init(arguments)
  prefix = arguments[2]
  wrk.headers["Content-Type"] = "application/json"
  for line in io.lines(arguments[1]) do
    bodies[#bodies + 1] = prefix and line or wrk.format("POST", nil, nil, line)
  end
end

function request()
  sent = sent + 1
  local body = bodies[sent % #bodies + 1]
  if not prefix then return body end
  return wrk.format("POST", nil, nil,
    '{"documents":[{"id":"' .. prefix .. sent .. '","text":' .. body .. '}]}')
end

function done(summary, latency)
  local errors = summary.errors
  print(string.format('{"rate":%f,"median":%f,"p99":%f,"errors":%d}',
    summary.requests / summary.duration * 1e6, latency:percentile(50) / 1000,
    latency:percentile(99) / 1000,
    errors.connect + errors.read + errors.write + errors.status + errors.timeout))
end
