-- Runs once in each machine: it lists all that a script can reach, and unpacks what an agent perceives.
local parameter, random, print, sketch, dealings = ...

local math = table.clone(math)
-- Random numbers follow the scenario's seed.
function math.randomseed() end
function math.random(low, high)
    if not low then return random() end
    if not high then low, high = 1, low end
    low, high = math.modf(low), (math.modf(high))
    if high < low then error("math.random: the interval is empty", 2) end
    return low + math.floor(random() * (high - low + 1))
end

local create, magnitude = vector.create, vector.magnitude
local function vec(x, y) return create(x, y, 0) end

local methods = table.freeze({
    length = magnitude,
    dot = vector.dot,
    cross = function(a, b) return a.x * b.y - a.y * b.x end,
    unit = function(v) return if magnitude(v) > 0 then v / magnitude(v) else v end,
    limit = function(v, most) return if magnitude(v) > most then v * (most / magnitude(v)) else v end,
    left = function(v) return create(-v.y, v.x, 0) end,
    right = function(v) return create(v.y, -v.x, 0) end,
    rotate = function(v, degrees)
        local sin, cos = math.sin(math.rad(degrees)), math.cos(math.rad(degrees))
        return create(v.x * cos - v.y * sin, v.x * sin + v.y * cos, 0)
    end,
})

-- The numbers are those of the shapes in machine.rs.
local draw = table.freeze({
    line = function(from, to, colour) sketch(0, from.x, from.y, to.x, to.y, colour) end,
    arrow = function(from, to, colour) sketch(1, from.x, from.y, to.x, to.y, colour) end,
    circle = function(centre, radius, colour) sketch(2, centre.x, centre.y, radius, 0, colour) end,
})

local act = table.freeze({
    motor = dealings.motor, tell = dealings.tell, attempt = dealings.attempt, hazard = dealings.hazard,
})
local NONE = table.freeze({})

local library = table.freeze({
    parameter = parameter, print = print, vec = vec, draw = draw,
    act = act, attribute = dealings.attribute, position_of = dealings.position_of,
    math = table.freeze(math), string = string, table = table, bit32 = bit32, vector = vector,
    assert = assert, error = error, pcall = pcall, ipairs = ipairs, pairs = pairs, next = next, select = select,
    unpack = unpack, tonumber = tonumber, tostring = tostring, type = type, typeof = typeof,
    setmetatable = setmetatable, getmetatable = getmetatable,
})
local globals = setmetatable({}, table.freeze({ __index = library }))

-- `data` is laid out by machine.rs, in numbers of four bytes.
local function steer(data, neighbours, walls, state, world, crowds, refused, news)
    local f32, u32 = buffer.readf32, buffer.readu32
    local position, distance = create(f32(data, 8), f32(data, 12), 0), f32(data, 48)
    local agent = {
        id = u32(data, 0),
        crowd = crowds[u32(data, 4) + 1],
        position = position,
        velocity = create(f32(data, 16), f32(data, 20), 0),
        radius = f32(data, 24),
        speed = f32(data, 28),
        preferred = create(f32(data, 32), f32(data, 36), 0),
        goal = if f32(data, 40) == f32(data, 40) then create(f32(data, 40), f32(data, 44), 0) else nil,
        distance = if distance == distance then distance else nil,
        state = state,
        refused = refused,
        objects = if news then news[1] else NONE,
        messages = if news then news[2] else NONE,
        answers = if news then news[3] else NONE,
        neighbours = table.create(neighbours),
        walls = table.create(walls),
    }
    local at = 52
    for index = 1, neighbours do
        local offset = create(f32(data, at + 8), f32(data, at + 12), 0)
        agent.neighbours[index] = {
            id = u32(data, at),
            crowd = crowds[u32(data, at + 4) + 1],
            position = position + offset,
            offset = offset,
            distance = magnitude(offset),
            velocity = create(f32(data, at + 16), f32(data, at + 20), 0),
            radius = f32(data, at + 24),
        }
        at += 28
    end
    for index = 1, walls do
        local offset = create(f32(data, at + 16), f32(data, at + 20), 0)
        agent.walls[index] = {
            from = create(f32(data, at), f32(data, at + 4), 0),
            to = create(f32(data, at + 8), f32(data, at + 12), 0),
            offset = offset,
            distance = magnitude(offset),
        }
        at += 24
    end

    local x, y = globals.steer(agent, world)
    if type(x) == "vector" then
        x, y = x.x, x.y
    elseif type(x) == "table" then
        x, y = x.x or x[1], x.y or x[2]
    end
    if type(x) ~= "number" or type(y) ~= "number" then
        error("`steer` must return a velocity: a vector such as vec(1, 0), or two numbers")
    end
    return x, y, agent.state
end

return { globals = globals, steer = steer, vector_metatable = table.freeze({ __index = methods }) }
