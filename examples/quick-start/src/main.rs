use wgpu::util::{BufferInitDescriptor, DeviceExt, DownloadBuffer};

include!(concat!(env!("OUT_DIR"), "/shaders.rs"));

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let adapter = pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default()))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;

    let particle = motion::Particle { velocity: [2.0, 4.0, 6.0], ..Default::default() };
    let contents = bytemuck::bytes_of(&particle);
    let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC;
    let buffer = device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage });
    let group = motion::Group0 { particles: buffer.as_entire_buffer_binding() }.create(&device);

    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(&motion::advance_pipeline(&device));
    pass.set_bind_group(0, &group, &[]);
    pass.dispatch_workgroups(1, 1, 1);
    drop(pass);
    queue.submit([encoder.finish()]);

    DownloadBuffer::read_buffer(&device, &queue, &buffer.slice(..), |bytes| {
        let moved: motion::Particle = bytemuck::pod_read_unaligned(&bytes.unwrap());
        println!("{:?}", moved.position);
    });
    device.poll(wgpu::PollType::wait_indefinitely())?;
    Ok(())
}
