-- Takes fruit from one stall to another, tells others where there is more, and waves to whoever tells it.
range = 2.5
local REACH = 1.3

local function nearest(agent, key, value)
    for _, thing in agent.objects do
        if attribute(thing, key) == value then return thing end
    end
    return nil
end

-- Several may grab for the same fruit in one step. The server grants it to one.
local function shop(agent, state, now)
    for _, answer in agent.answers do
        if answer.accepted then
            state.busy_until, state.tip = now + 8, nil
            state.news = if answer.action == "put" then answer.arguments[2] else nil
        end
    end
    if now < (state.busy_until or 0) then return nil end
    local held = attribute(agent, "holds")
    local aim = if held then nearest(agent, "stall", true) else nearest(agent, "free", true)
    if aim and aim.distance < REACH then
        if held then act.attempt("put", held, aim) else act.attempt("take", aim) end
        state.busy_until = now + 0.5
    end
    return aim and aim.offset
end

local function talk(agent, state, now)
    local message, other = agent.messages[1], agent.neighbours[1]
    if message and type(message.content) == "string" and not state.wave_until then
        act.motor("wave")
        state.wave_until, state.tip = now + 2.5, message.content
    elseif state.wave_until and now > state.wave_until then
        act.motor(nil)
        state.wave_until = nil
    end
    if state.news and other and now > state.busy_until - 5 and not attribute(other, "holds") then
        act.tell(other, state.news)
        state.news = nil
    end
end

function steer(agent, world)
    local state = agent.state
    local way = shop(agent, state, world.time)
    talk(agent, state, world.time)
    if state.tip then
        local to_stall = position_of(state.tip) - agent.position
        way = way or to_stall
        if to_stall:length() < REACH or attribute(agent, "holds") then state.tip = nil end
    end
    local velocity = if state.wave_until then vec(0, 0) elseif way then way:unit() * agent.speed else agent.preferred
    for _, other in agent.neighbours do
        local overlap = agent.radius + other.radius + 0.3 - other.distance
        if overlap > 0 then
            velocity -= other.offset:unit():rotate(15) * overlap * 8
        end
    end
    return agent.velocity + (velocity - agent.velocity) * math.min(1, world.dt / 0.2)
end
