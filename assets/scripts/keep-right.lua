-- Walks to its goals, keeps some room, and passes oncoming people on the right.
range = 3
local sidestep = parameter("sidestep", 0.8, 0, 3, "how briskly it steps aside, in m/s")
local room = parameter("room", 0.25, 0.01, 2, "the gap that it likes between bodies, in m")

function steer(agent, world)
    local ahead, velocity = agent.preferred:unit(), agent.preferred
    for _, other in agent.neighbours do
        local gap = other.distance - agent.radius - other.radius
        if gap < room then
            velocity -= other.offset:unit() * 2 * (1 - gap / room)
        end
        local is_in_my_lane = other.offset:dot(ahead) > 0 and math.abs(ahead:cross(other.offset)) < 0.7
        if is_in_my_lane and other.velocity:dot(ahead) < 0 then
            velocity += ahead:right() * sidestep * (1 - other.distance / range)
            draw.arrow(agent.position, other.position, 0xe0402a)
        end
    end
    -- Easing into the new velocity keeps it from trembling.
    return agent.velocity + (velocity:limit(agent.speed) - agent.velocity) * math.min(1, world.dt / 0.15)
end
